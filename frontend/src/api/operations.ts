import { useQuery } from "@tanstack/react-query";
import { all, api } from "./client";
import type { Operation } from "./types";

export function useOperations(): Operation[] {
  const { data } = useQuery({
    queryKey: ["operations"],
    queryFn: () => all(() => api.GET("/api/v1/operations")),
    staleTime: Infinity,
  });
  return data ?? [];
}
