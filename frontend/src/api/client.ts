import createClient from "openapi-fetch";
import { queryClient } from "./cache";
import { ApiError, isAbort } from "./errors";
import type { paths } from "./schema.gen";

/** Where the server is, path prefix included, without a final slash. */
export const serverUrl = new URL(".", location.href).href.slice(0, -1);

export const api = createClient<paths>({
  baseUrl: serverUrl,
  headers: { "X-Requested-With": "vereda" },
});

/** The body of a successful answer. Anything else throws an `ApiError`. */
export async function call<T>(
  request: Promise<{ data?: T; error?: unknown; response: Response }>,
): Promise<T> {
  const { data, error, response } = await request.catch((cause) => {
    if (isAbort(cause)) throw cause;
    throw new ApiError(0, { detail: "The server cannot be reached. Check your connection." });
  });
  if (response.status === 401) queryClient.setQueryData(["session"], null);
  if (!response.ok) throw new ApiError(response.status, Object(error));
  return data as T;
}

interface Page<T> {
  items: T[];
  next?: number | null;
}

/** Every item of a paged list. */
export async function all<T>(
  request: (query: {
    limit: number;
    after?: number;
  }) => Promise<{ data?: Page<T>; response: Response }>,
): Promise<T[]> {
  let items: T[] = [];
  let after: number | undefined;
  do {
    const page = await call(request({ limit: 10_000, after }));
    items = items.concat(page.items);
    after = page.next ?? undefined;
  } while (after !== undefined);
  return items;
}
