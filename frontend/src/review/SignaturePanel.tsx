import { SegmentedControl } from "@mantine/core";
import { projectStore } from "../workspace/project";
import { Scatter } from "./Scatter";
import { Separability } from "./Separability";
import { Signatures } from "./Signatures";

const VIEWS = { Signatures, Scatter, Separability };
type View = keyof typeof VIEWS;

const useView = projectStore<{ view: View }>({ view: "Signatures" }, "signatures");

export function SignaturePanel() {
  const { view } = useView();
  const Body = VIEWS[view];
  return (
    <div className="review-panel">
      <SegmentedControl
        size="xs"
        fullWidth
        mb={12}
        aria-label="View"
        data={Object.keys(VIEWS)}
        value={view}
        onChange={(chosen) => useView.setState({ view: chosen as View })}
      />
      <Body />
    </div>
  );
}
