import { Button, Group, Stack } from "@mantine/core";
import { Pentagon } from "lucide-react";
import { ReviewSection } from "../review/ReviewSection";
import { SampleFiles } from "../sample-files/SampleFiles";
import { canEdit } from "../team/rights";
import { Hint } from "../ui/Section";
import { pickTool, useFrame } from "../workspace/frame";
import { ClassList } from "./ClassList";
import { useActiveClass } from "./classes";
import { SetPicker } from "./SetPicker";

export function SamplesStep() {
  const hasClass = !!useActiveClass();
  const selecting = useFrame((frame) => frame.tool === "select");
  return (
    <>
      <ClassList />
      {hasClass && canEdit() && (
        <Stack gap={8}>
          <Group grow>
            {selecting ? (
              <Button
                variant="light"
                leftSection={<Pentagon size={16} />}
                onClick={() => pickTool("polygon")}
              >
                Draw polygons
              </Button>
            ) : (
              <Button variant="default" onClick={() => pickTool("select")}>
                Stop drawing
              </Button>
            )}
          </Group>
          <Hint>
            Several small, pure patches spread over the scene teach more than one large one.
          </Hint>
        </Stack>
      )}
      <SetPicker />
      {canEdit() && <ReviewSection />}
      <SampleFiles />
    </>
  );
}
