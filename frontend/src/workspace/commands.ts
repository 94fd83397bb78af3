import { guidedCommands } from "../guided/rows";
import { zoomToScene } from "../imagery/scenes";
import { clickAtCrosshair } from "../map/crosshair";
import { cancelShape } from "../map/draw";
import { currentMap } from "../map/view";
import { objectsCommands } from "../objects/rows";
import { previewCommands } from "../preview/commands";
import { deleteSelection, pickClassAt, select, undo } from "../samples/actions";
import { pickUpCorner } from "../samples/reshaping";
import { selectAllInView } from "../samples/selecting";
import { sampleQueue } from "../samples/store";
import { toggleArrangement } from "../side-by-side/pictures";
import { askWhere, type Command, pickTool, useFrame } from "./frame";
import { tools } from "./tools";

/** Every key: what it does, and what the help says. */
export const commands: Command[] = [
  ...tools.flatMap(({ id, key, title }) =>
    key ? { keys: [key], group: "Tools", help: title, run: () => pickTool(id) } : [],
  ),
  {
    keys: ["c"],
    group: "Tools",
    help: "Show a crosshair, then click or drag at it. The arrows move the map",
    run: () => clickAtCrosshair(currentMap()),
  },
  {
    keys: ["e"],
    group: "Tools",
    help: "Pick up the selected sample's next corner. C puts it down",
    run: pickUpCorner,
  },
  {
    keys: ["Escape"],
    group: "Tools",
    help: "Drop the unfinished shape, the tool or the selection",
    run: () => {
      if (cancelShape(currentMap())) return;
      pickTool("select");
      select([]);
    },
  },
  {
    keys: [..."1234567890"],
    keysLabel: "1 … 9, 0",
    group: "Samples",
    help: "Pick a class, and give it to the selection",
    run: (key) => pickClassAt((Number(key) + 9) % 10),
  },
  {
    keys: ["Delete", "Backspace"],
    group: "Samples",
    help: "Delete the selection",
    run: deleteSelection,
  },
  { keys: ["mod+a"], group: "Samples", help: "Select the samples in view", run: selectAllInView },
  { keys: ["mod+z"], group: "Samples", help: "Undo", run: undo },
  {
    keys: ["mod+shift+z", "mod+y"],
    group: "Samples",
    help: "Redo",
    run: () => sampleQueue().redo(),
  },
  ...previewCommands,
  {
    keys: [" "],
    group: "View",
    help: "Flick the class map off and on",
    run: () => useFrame.setState(({ flicked }) => ({ flicked: !flicked })),
  },
  { keys: ["z"], group: "View", help: "Zoom to the scene", run: zoomToScene },
  { keys: ["g"], group: "View", help: "Go to coordinates", run: askWhere },
  { keys: ["s"], group: "View", help: "Swipe", run: () => toggleArrangement("swipe") },
  { keys: ["d"], group: "View", help: "Two linked maps", run: () => toggleArrangement("linked") },
  {
    keys: ["?"],
    group: "View",
    help: "List the keys",
    run: () => useFrame.setState({ helpOpen: true }),
  },
  ...objectsCommands,
  ...guidedCommands,
];
