import { Button } from "@mantine/core";
import { Image } from "lucide-react";
import { Empty } from "../ui/Empty";
import { showStep } from "../workspace/frame";

export function NeedsScene() {
  return (
    <Empty
      icon={Image}
      action={
        <Button variant="light" onClick={() => showStep("imagery")}>
          Go to Imagery
        </Button>
      }
    >
      There is no imagery yet. Add a scene first.
    </Empty>
  );
}
