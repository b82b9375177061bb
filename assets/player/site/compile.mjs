// Run by Node while a site is built: `compile.mjs PYODIDE_URL FOLDER` writes a .pyc beside each .py.

const [runtime, folder] = /** @type {any} */ (globalThis).process.argv.slice(2);
const python = await (await import(runtime)).loadPyodide({ env: { PYTHONNODEBUGRANGES: "1" } });
python.mountNodeFS("/files", folder);
python.runPython(`
from compileall import compile_dir
from py_compile import PycInvalidationMode

undated = PycInvalidationMode.UNCHECKED_HASH
assert compile_dir("/files", quiet=1, legacy=True, optimize=2, invalidation_mode=undated, stripdir="/files")
`);

export {};
