// Hands an integer program from engine/solver.py to HiGHS.

/** @param {any} highs @param {any} program @param {number} seconds */
export function solve(highs, { cost, integrality, values, columns, starts, lower, upper }, seconds) {
  const [numCols, numRows] = [cost.length, lower.length];
  const model = {
    numCols,
    numRows,
    colCost: cost,
    colLower: new Float64Array(numCols),
    colUpper: new Float64Array(numCols).fill(1),
    rowLower: lower,
    rowUpper: upper,
    matrix: { format: "csr", numRows, numCols, starts, indices: columns, values },
    integrality,
  };
  return highs.withModel(model, (/** @type {any} */ solver) => {
    solver.options.set({ output_flag: false, time_limit: seconds, mip_rel_gap: 0 });
    solver.run();
    const isFound = solver.info.get("primal_solution_status") === highs.constants.solutionStatus.feasible;
    const isOptimal = solver.getModelStatus() === highs.constants.modelStatus.optimal;
    return [isFound ? solver.getSolution().colValue : [], isOptimal, solver.info.get("mip_gap")];
  });
}
