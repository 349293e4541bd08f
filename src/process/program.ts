import path from 'node:path';
import untildify from 'untildify';
import which from 'which';
import { childEnvironment } from './environment';

/** The absolute path of a program, named as a user names it: on the PATH, from `~`, or relative to `folder`. */
export function findProgram(name: string, folder: string): string | undefined {
  const expanded = fromHome(name);
  const isPath = path.basename(expanded) !== expanded;
  const found = which.sync(isPath ? path.resolve(folder, expanded) : expanded, {
    nothrow: true,
    path: childEnvironment().PATH,
  });
  return found === null ? undefined : path.resolve(found);
}

/** Expands a leading `~`, as a shell would have done. */
export function fromHome(argument: string): string {
  return untildify(argument);
}
