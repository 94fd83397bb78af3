import "./review.css";
import { Center, Loader, Stack } from "@mantine/core";
import { PenTool } from "lucide-react";
import type { ReactNode } from "react";
import { useFeatureChoice } from "../features/chosen";
import { Empty } from "../ui/Empty";
import { ErrorNote } from "../ui/Notes";

interface Props<T> {
  to: { table?: T; error: Error | null; dated: boolean };
  children: (table: T) => ReactNode;
}

/** A review's table, or why there is none. It fades while a newer one is on its way. */
export function Answer<T>({ to: { table, error, dated }, children }: Props<T>) {
  const { obstacle } = useFeatureChoice();
  if (error) return <ErrorNote error={error} />;
  if (table)
    return (
      <Stack gap={10} className="review-answer" aria-busy={dated}>
        {children(table)}
      </Stack>
    );
  if (!dated)
    return <Empty icon={PenTool}>{obstacle ?? "Draw or import samples to see them here."}</Empty>;
  return (
    <Center h={160}>
      <Loader size="sm" role="status" aria-label="Reading the samples" />
    </Center>
  );
}
