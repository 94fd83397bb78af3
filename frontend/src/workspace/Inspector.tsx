import { Text } from "@mantine/core";
import { PanelRightClose } from "lucide-react";
import { useParam } from "../app/address";
import { canEdit } from "../team/rights";
import { IconButton } from "../ui/IconButton";
import { showPanel } from "./frame";
import { panelGroups } from "./panels";

export function Inspector() {
  const id = useParam("panel");
  const groups = panelGroups.map((group) => group.filter((each) => canEdit() || !each.needsEditor));
  const panel = groups.flat().find((each) => each.id === id);
  return (
    <>
      {panel && (
        <aside
          className="side inspector-side"
          data-wide={panel.wide}
          aria-label={panel.title}
          key={panel.id}
        >
          <div className="side-head">
            <Text component="h2" size="lg" fw={600}>
              {panel.title}
            </Text>
            <IconButton
              icon={PanelRightClose}
              label="Hide the inspector"
              onClick={() => showPanel(undefined)}
            />
          </div>
          <div className="side-body">
            <panel.Body />
          </div>
        </aside>
      )}
      <nav className="rail inspector-rail" aria-label="Inspector">
        {groups.map((group) => (
          <div key={group[0]?.id} className="rail-group">
            {group.map((each) => (
              <IconButton
                key={each.id}
                icon={each.icon}
                label={each.title}
                size={34}
                tip="left"
                active={each === panel}
                onClick={() => showPanel(each === panel ? undefined : each.id)}
              />
            ))}
          </div>
        ))}
      </nav>
    </>
  );
}
