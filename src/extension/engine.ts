// The git and runner functions needed to follow a sprint. They pull in the process and socket libraries, so this module
// is loaded with `import()`: activation does not wait for it, and Restricted Mode never loads it.
export { currentBranch, headFile } from '../git/checkout';
export { fileAt } from '../git/history';
export { followGit } from '../project/board/follow-git';
export { restoreIfCleaned } from '../project/board/restore-files';
export { joinRunner } from '../project/ownership/link';
export { readBranchStatus } from '../project/repos/branch-status';
export { openRepositories } from '../project/repos/locations';
