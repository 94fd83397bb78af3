import { Text, UnstyledButton } from "@mantine/core";
import { Check, PanelLeftClose } from "lucide-react";
import { useParam } from "../app/address";
import { canEdit, whyReadOnly } from "../team/rights";
import { IconButton } from "../ui/IconButton";
import { Note } from "../ui/Notes";
import { Hint } from "../ui/Section";
import { type Step, showPanel, showStep, useFrame } from "./frame";
import { steps } from "./steps";

const useNeverDone = () => false;

export function StepPanel() {
  const id = useParam("step");
  const open = useFrame((frame) => frame.stepOpen);
  const step = steps.find((each) => each.id === id) ?? steps[0];
  const panel = useParam("panel");

  function enter(next: Step) {
    showStep(next.id);
    // A panel that came with a step leaves with it.
    if (next.panel || panel === step.panel) showPanel(next.panel);
  }

  return (
    <>
      <nav className="rail step-rail" aria-label="Steps">
        {steps.map((each) => (
          <StepButton
            key={each.id}
            step={each}
            current={open && each === step}
            onClick={() => enter(each)}
          />
        ))}
      </nav>
      {open && (
        <section className="side step-side" aria-label={step.title} key={step.id}>
          <div className="side-head">
            <Text component="h2" size="lg" fw={600}>
              {step.title}
            </Text>
            <IconButton
              icon={PanelLeftClose}
              label="Hide this panel"
              onClick={() => useFrame.setState({ stepOpen: false })}
            />
            <Hint>{step.summary}</Hint>
          </div>
          <div className="side-body">
            <step.Body />
          </div>
          {!canEdit() && (
            <div className="side-foot">
              <Note>{whyReadOnly()}</Note>
            </div>
          )}
          {step.Footer && canEdit() && (
            <div className="side-foot">
              <step.Footer />
            </div>
          )}
        </section>
      )}
    </>
  );
}

function StepButton({
  step,
  current,
  onClick,
}: {
  step: Step;
  current: boolean;
  onClick: () => void;
}) {
  const { useDone = useNeverDone } = step;
  const done = useDone();
  return (
    <UnstyledButton
      className="step-button"
      aria-current={current && "step"}
      aria-description={done ? "Done" : undefined}
      onClick={onClick}
    >
      <step.icon size={20} />
      {step.title}
      {done && <Check className="step-done" size={13} />}
    </UnstyledButton>
  );
}
