import { useQuery } from "@tanstack/react-query";
import { all, api } from "./client";
import type { Operation, Result } from "./types";

export function useOperations(): Operation[] {
  const { data } = useQuery({
    queryKey: ["operations"],
    queryFn: () => all(() => api.GET("/api/v1/operations")),
    staleTime: Infinity,
  });
  return data ?? [];
}

/** Returns the function that finds the operation of a result's last step. */
export function useMaker(): (result: Result) => Operation | undefined {
  const operations = useOperations();
  return ({ recipe, step }) => {
    const op = recipe.steps.find(({ id }) => id === step)?.op;
    return operations.find(({ name }) => name === op);
  };
}
