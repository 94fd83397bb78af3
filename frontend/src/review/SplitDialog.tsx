import { Input, Radio, SegmentedControl, Stack, Table } from "@mantine/core";
import { useState } from "react";
import { useReviewTable } from "../preview/following";
import { changeSamples } from "../samples/actions";
import { addTestSet, useSets } from "../samples/sets";
import { sampleQueue } from "../samples/store";
import { FormDialog } from "../ui/FormDialog";
import { count } from "../ui/format";
import { Notes } from "../ui/Notes";
import { Hint } from "../ui/Section";
import { Answer } from "./Answer";
import { useSetReview } from "./questions";

const SHARES = [
  { value: "5", label: "A fifth" },
  { value: "4", label: "A quarter" },
  { value: "3", label: "A third" },
  { value: "2", label: "Half" },
];

export function SplitDialog({ onClose }: { onClose: () => void }) {
  const [by, setBy] = useState("polygon");
  const [oneIn, setOneIn] = useState("3");
  const testSet = useSets().find(({ purpose }) => purpose === "test");
  const request = useSetReview("split_samples", { by, one_in: Number(oneIn) });
  const answer = useReviewTable("split", request && { ...request, background: false });

  async function split() {
    if (!answer.table || answer.dated) throw new Error("Wait for the counts, then split.");
    if (!answer.table.test_ids.length) throw new Error("There is nothing to set aside yet.");
    const keys = answer.table.test_ids.map((id) => sampleQueue().keyOf(id));
    changeSamples(keys, { set_id: testSet?.id ?? (await addTestSet()) });
  }

  return (
    <FormDialog
      title="Split into training and test"
      verb="Split"
      size="md"
      onSubmit={split}
      onClose={onClose}
    >
      <Radio.Group label="Keep together" value={by} onChange={setBy}>
        <Stack gap="xs" mt={6}>
          <Radio value="polygon" label="Whole polygons" description="Each class is split evenly." />
          <Radio
            value="block"
            label="Blocks of ground"
            description="Neighbouring samples stay on one side, which is a sterner test."
          />
        </Stack>
      </Radio.Group>
      <Input.Wrapper label="Set aside for testing">
        <SegmentedControl size="xs" fullWidth data={SHARES} value={oneIn} onChange={setOneIn} />
      </Input.Wrapper>
      <Answer to={answer}>
        {({ classes, notes }) => (
          <>
            <Table className="figures" aria-label="Samples after the split">
              <Table.Thead>
                <Table.Tr>
                  <Table.Th>Class</Table.Th>
                  <Table.Th>Training</Table.Th>
                  <Table.Th>Test</Table.Th>
                </Table.Tr>
              </Table.Thead>
              <Table.Tbody>
                {classes.map(({ code, name, training, test }) => (
                  <Table.Tr key={code}>
                    <Table.Td>{name}</Table.Td>
                    <Table.Td>{count(training)}</Table.Td>
                    <Table.Td>{count(test)}</Table.Td>
                  </Table.Tr>
                ))}
              </Table.Tbody>
            </Table>
            <Notes notes={notes} />
          </>
        )}
      </Answer>
      <Hint>
        The test samples move to {testSet ? `“${testSet.name}”` : "a new set, “Test”"}. Undo brings
        them back.
      </Hint>
    </FormDialog>
  );
}
