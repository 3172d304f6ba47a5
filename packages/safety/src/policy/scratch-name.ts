const SCRATCH = /(?<![a-z])(?:tests?|te?mp|scratch|demo|repro|trial|probe|dummy|sandbox|throwaway)(?:db|dir)?(?![a-z])/i

/** Whether the name of a file, table or database says that it is not for keeping: `tmp_rows`, but not `templates`. */
export const isScratchName = (name: string) => SCRATCH.test(name)
