import { useQuery } from "@tanstack/react-query";
import { api, call } from "../api/client";
import { hasStatus } from "../api/errors";

/** The signed-in user, or null. */
export function useSession() {
  return useQuery({
    queryKey: ["session"],
    queryFn: () =>
      call(api.GET("/api/v1/session")).catch((error) => {
        if (hasStatus(error, 401)) return null;
        throw error;
      }),
  });
}

export function signIn(name: string, password: string) {
  return call(api.POST("/api/v1/session", { body: { name, password } }));
}

export async function signOut(): Promise<void> {
  await call(api.DELETE("/api/v1/session"));
  location.assign(location.pathname);
}
