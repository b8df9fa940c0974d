// Prints the adapter that a run would get, as JSON. A process of its own, so a driver's crash harms nobody.
import { messageOf } from '../../trace/model/user-error.ts';
import { openAdapter } from './open-adapter.ts';

try {
  console.log(JSON.stringify((await openAdapter()).info));
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
