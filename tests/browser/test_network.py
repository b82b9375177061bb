"""A laptop and a student on a network of their own: two namespaces with a cable between them."""

import shutil
import subprocess
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from benchmarks.launching import BROWSERS, SERVE, launched

LAPTOP, STUDENT = "192.0.2.1", "192.0.2.2"


@pytest.fixture
def machines(require):
    """The words that run a command on the laptop, and on the student's machine."""
    require("ip", "nsenter", "unshare")
    with ExitStack() as stack:

        def machine(*unshare):
            command = [*unshare, "sh", "-c", "echo ready; exec cat"]  # ends when its input closes
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            process = stack.enter_context(subprocess.Popen(command, **pipes))
            if not process.stdout.readline():
                require("the right to make network namespaces")
            enter = ["nsenter", f"--target={process.pid}", "-U", "-n", "--preserve-credentials"]
            return process.pid, enter

        _, laptop = machine("unshare", "--map-root-user", "--net")
        pid, student = machine(*laptop, "unshare", "--net")
        cable = f"ip link add name wlan0 type veth peer name wlan1 netns {pid}"
        subprocess.run([*laptop, *cable.split()], check=True)
        for enter, link, address in (laptop, "wlan0", LAPTOP), (student, "wlan1", STUDENT):
            script = f"ip address add {address}/24 dev {link} && ip link set {link} up"
            subprocess.run([*enter, "sh", "-c", f"{script} && ip link set lo up"], check=True)
        yield laptop, student


@pytest.fixture
def students_page(machines, browser, tmp_path):
    program = next(filter(None, map(shutil.which, BROWSERS)), browser.browser_type.executable_path)
    launcher = tmp_path / "browser"
    launcher.write_text(f'#!/bin/sh\nexec {" ".join(machines[1])} "{program}" "$@"\n')
    launcher.chmod(0o755)
    with browser.browser_type.launch(executable_path=launcher, args=["--no-proxy-server"]) as own:
        yield own.new_page()


def test_a_student_reaches_a_shared_laptop_at_the_address_it_prints(machines, students_page):
    page, errors = students_page, []
    page.on("pageerror", errors.append)
    with launched([*machines[0], *SERVE], "--share", "--port", 0) as server:
        address = f"http://{LAPTOP}:{server.port}/"
        assert server.stdout.readline() == f"Students type {address}\n"
        page.goto(address)
        assert not page.evaluate("isSecureContext")  # so some of the browser's tools are missing
        page.get_by_label("Data set").select_option("moons")
        page.locator(".lab:not(.empty, .asking, .waiting)").wait_for()
        page.get_by_role("button", name="End", exact=True).click()
        expect(page.get_by_role("status")).to_contain_text("Converged")
        page.wait_for_function("location.hash.includes('end')")
        page.reload()
        expect(page.get_by_label("Data set")).to_have_value("moons")
        expect(page.get_by_role("status")).to_contain_text("Converged")
    assert not errors


def test_nobody_reaches_a_laptop_that_does_not_share(machines, students_page):
    with (
        launched([*machines[0], *SERVE], "--port", 0) as server,
        pytest.raises(Exception, match="ERR_CONNECTION_REFUSED"),
    ):
        students_page.goto(f"http://{LAPTOP}:{server.port}/")
