import { MutationCache, QueryClient } from "@tanstack/react-query";
import { showError } from "../ui/notify";
import { isTemporary } from "./errors";

/** A failed mutation shows a notification, unless it has `meta: inlineError` and shows its own. */
export const inlineError = { inline: true };

export const queryClient = new QueryClient({
  defaultOptions: {
    // The server is often this machine, which answers when the browser is offline.
    queries: {
      networkMode: "always",
      staleTime: 30_000,
      retry: (failures, error) => failures < 3 && isTemporary(error),
    },
    mutations: { networkMode: "always" },
  },
  mutationCache: new MutationCache({
    onError: (error, _variables, _result, mutation) => {
      if (!mutation.meta?.inline) showError(error);
    },
  }),
});
