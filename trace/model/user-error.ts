/** A failure that the user can mend. Its message is shown as it is, without a stack. */
export class UserError extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
