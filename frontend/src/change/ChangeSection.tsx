import { useClassMap } from "../classify/results";
import { canEdit } from "../team/rights";
import { ChangeTools } from "./ChangeTools";
import { ErrorTools } from "./ErrorTools";
import { ZoneTools } from "./ZoneTools";

export function ChangeSection() {
  const classMap = useClassMap();
  if (!classMap || !canEdit()) return null;
  return (
    <>
      <ErrorTools key={classMap.id} classMap={classMap} />
      <ChangeTools classMap={classMap} />
      <ZoneTools classMap={classMap} />
    </>
  );
}
