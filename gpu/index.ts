export { UserError } from '../trace/model/user-error.ts';
