/** A refusal by the server, or, with status 0, no answer at all. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly problem: { detail?: string; title?: string; current?: unknown },
  ) {
    super(problem.detail ?? problem.title ?? `The server answered with status ${status}.`);
  }
}

/** Whether the same request may succeed later. */
export function isTemporary(error: unknown): boolean {
  return error instanceof ApiError && (error.status >= 500 || [0, 408, 429].includes(error.status));
}

export function hasStatus(error: unknown, status: number): error is ApiError {
  return error instanceof ApiError && error.status === status;
}

export function isAbort(error: unknown): boolean {
  return error instanceof DOMException && error.name === "AbortError";
}

export const RETRY_MS = 2000;

/** Repeats a request until the server answers it or the signal aborts. */
export async function persistently<T>(request: () => Promise<T>, signal: AbortSignal): Promise<T> {
  for (;;) {
    signal.throwIfAborted();
    try {
      return await request();
    } catch (error) {
      if (!isTemporary(error)) throw error;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}
