"""Worksheets on paper, and the key's links in the app."""

import re

import pytest
from playwright.sync_api import expect

from aplab.app.cli import main
from aplab.app.worksheets.class_list import LONGEST_NAME


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_each_student_gets_one_page(browser, tmp_path, paper):
    names = ["Al", "W" * 60, "W" * LONGEST_NAME, "漢" * LONGEST_NAME, "Wolfeschlegel " * 14]
    (tmp_path / "class.txt").write_text("\n".join(names), encoding="utf-8")
    assert main(["worksheet", "-o", str(tmp_path), "--names", str(tmp_path / "class.txt")]) == 0
    with browser.new_page() as page:
        page.goto((tmp_path / "sheets.html").as_uri())
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == len(names)
        assert page.evaluate("document.body.scrollWidth <= document.body.clientWidth")


def test_the_keys_links_show_its_numbers(browser, server, visit, tmp_path):
    options = ["--count", "2", "--public-url", server.address]
    assert main(["worksheet", "-o", str(tmp_path), *options]) == 0
    with browser.new_page() as page:
        page.goto((tmp_path / "key.html").as_uri())
        entries = [
            (entry.get_by_role("link").get_attribute("href"), entry.locator("li").all_inner_texts())
            for entry in page.locator("article").all()
        ]
    assert len(entries) == 2
    for link, (_, responsibility, availability, decision, damping, prediction) in entries:
        lab = visit(link)
        expect_worked(lab, responsibility)
        lab.press("Availability")
        expect_worked(lab, availability)
        lab.press("Decision")
        expect(lab.panel).to_contain_text("{} chose {}".format(*decision[:-1].split()[-3::2]))
        lab.press("Responsibility", "Step")
        expect_worked(lab, damping)
        lab.press("Clear", "Decision", "End")
        net = re.search(r"= (\S+)\. Next", prediction)[1]
        expect(lab.caption).to_contain_text(f"net similarity {net}")


def expect_worked(lab, answer):
    for line in re.search(r"\) = (.*?) = (.*)\. Damped: (.*)\.", answer).groups():
        expect(lab.panel).to_contain_text(line)
