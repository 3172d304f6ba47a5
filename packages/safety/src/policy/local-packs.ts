// Imported directly: Bun reads YAML far faster than a library would. The tests validate them.
import disks from "../../packs/disks.yaml"
import filesystem from "../../packs/filesystem.yaml"
import git from "../../packs/git.yaml"
import languages from "../../packs/languages.yaml"
import mcp from "../../packs/mcp.yaml"
import secretFiles from "../../packs/secret-files.yaml"
import selfProtection from "../../packs/self-protection.yaml"
import systemFiles from "../../packs/system-files.yaml"
import fileTools from "../../packs/tables/file-tools.yaml"
import wrappers from "../../packs/tables/wrappers.yaml"
import type { Pack } from "./format.ts"

/** They hold no rules, only how programs are spelled and what they do. */
export const TABLES: readonly Pack[] = [wrappers, fileTools, languages]

export const LOCAL_PACKS: readonly Pack[] = [selfProtection, filesystem, secretFiles, systemFiles, git, disks, mcp]
