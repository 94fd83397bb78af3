import { Divider, Text } from "@mantine/core";
import {
  ChevronsLeftRight,
  Columns2,
  LocateFixed,
  Maximize,
  Minus,
  Plus,
  Redo2,
  Undo2,
} from "lucide-react";
import { useEffect } from "react";
import { useParam } from "../app/address";
import { zoomToScene } from "../imagery/scenes";
import { useMap } from "../map/view";
import { undo } from "../samples/actions";
import { useActiveClass } from "../samples/classes";
import { useActiveSet } from "../samples/sets";
import { sampleQueue, useQueue } from "../samples/store";
import { toggleArrangement } from "../side-by-side/pictures";
import { canEdit } from "../team/rights";
import { IconButton } from "../ui/IconButton";
import { ClassLabel } from "../ui/Swatch";
import { askWhere, pickTool, type Tool, useFrame } from "./frame";
import { keyLabel } from "./keyboard";
import { tools } from "./tools";

const look = { size: 30, tip: "right" } as const;
const NEEDS_CLASS = "Add a class in the Samples step first.";
const READ_ONLY = "This project is read-only for you.";
const LOOKING = ["select", "box"];
const ARRANGEMENTS = [
  { id: "swipe", icon: ChevronsLeftRight, label: "Swipe", hint: "S" },
  { id: "linked", icon: Columns2, label: "Two linked maps", hint: "D" },
] as const;

/** Why a tool cannot be used now, if so. */
function obstacle(tool: Pick<Tool, "id" | "needsClass">, hasClass: boolean): string | undefined {
  if (!canEdit() && !LOOKING.includes(tool.id)) return READ_ONLY;
  return tool.needsClass && !hasClass ? NEEDS_CLASS : undefined;
}

export function Toolbar() {
  const beside = useParam("beside");
  const map = useMap();
  const active = useFrame((frame) => frame.tool);
  const hasClass = !!useActiveClass();
  const canUndo = useQueue((queue) => queue.canUndo);
  const canRedo = useQueue((queue) => queue.canRedo);
  return (
    <div
      className="floating toolbar"
      role="toolbar"
      aria-label="Map tools"
      aria-orientation="vertical"
    >
      {tools.map(({ id, title, icon, key, needsClass }) => {
        const blocked = obstacle({ id, needsClass }, hasClass);
        return (
          key && (
            <IconButton
              key={id}
              {...look}
              icon={icon}
              label={title}
              hint={blocked ?? keyLabel(key)}
              disabled={!!blocked}
              active={id === active}
              onClick={() => pickTool(id)}
            />
          )
        );
      })}
      <Divider color="var(--line)" />
      <IconButton
        {...look}
        icon={Undo2}
        label="Undo"
        hint={keyLabel("mod+z")}
        disabled={!canUndo}
        onClick={undo}
      />
      <IconButton
        {...look}
        icon={Redo2}
        label="Redo"
        hint={keyLabel("mod+shift+z")}
        disabled={!canRedo}
        onClick={() => sampleQueue().redo()}
      />
      <Divider color="var(--line)" />
      <IconButton {...look} icon={Plus} label="Zoom in" onClick={() => map.zoomIn()} />
      <IconButton {...look} icon={Minus} label="Zoom out" onClick={() => map.zoomOut()} />
      <IconButton
        {...look}
        icon={Maximize}
        label="Zoom to the scene"
        hint="Z"
        onClick={zoomToScene}
      />
      <IconButton
        {...look}
        icon={LocateFixed}
        label="Go to coordinates"
        hint="G"
        onClick={askWhere}
      />
      {ARRANGEMENTS.map(({ id, ...button }) => (
        <IconButton
          key={id}
          {...look}
          {...button}
          active={id === beside}
          onClick={() => toggleArrangement(id)}
        />
      ))}
    </div>
  );
}

/** Runs the chosen tool, and says what it will draw and how. */
export function ActiveTool() {
  const map = useMap();
  const id = useFrame((frame) => frame.tool);
  const tool = tools.find((each) => each.id === id);
  const legendClass = useActiveClass();
  const set = useActiveSet();
  const blocked = tool && obstacle(tool, !!legendClass);
  useEffect(() => (blocked ? undefined : tool?.start(map)), [tool, map, blocked]);

  useEffect(() => {
    if (id === "select") return;
    const { classList } = map.getContainer();
    classList.add("aiming");
    return () => classList.remove("aiming");
  }, [map, id]);

  if (!tool?.hint) return null;
  return (
    <div className="floating map-message" role="status" aria-label="Tool">
      {tool.needsClass && legendClass && (
        <>
          <Text span size="sm" fw={600} maw={160}>
            <ClassLabel {...legendClass} />
          </Text>
          {set?.purpose !== "training" && (
            <Text span size="xs" fw={600}>
              in {set?.name}
            </Text>
          )}
        </>
      )}
      <Text span size="xs" c="dimmed">
        {blocked ?? tool.hint}
      </Text>
      {tool.Options && <tool.Options />}
    </div>
  );
}
