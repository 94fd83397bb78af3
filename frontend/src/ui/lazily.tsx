import { Center, Loader } from "@mantine/core";
import { type ComponentType, lazy, Suspense } from "react";
import { Note } from "./Notes";

/** A component whose code is fetched when it is first shown. */
export function lazily<Props extends object>(load: () => Promise<ComponentType<Props>>) {
  const Loaded = lazy<ComponentType<Props>>(async () => ({
    // After an upgrade of the server, the files that an open page asks for are gone.
    default: await load().catch(() => NotLoaded),
  }));
  return (props: Props) => (
    <Suspense fallback={<Loading />}>
      <Loaded {...props} />
    </Suspense>
  );
}

function Loading() {
  return (
    <Center p="xl">
      <Loader size="sm" role="status" aria-label="Loading" />
    </Center>
  );
}

function NotLoaded() {
  return (
    <Note tone="warning">This could not be loaded. Check the connection, and reload the page.</Note>
  );
}
