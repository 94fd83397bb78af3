/** How a result was made, so that another operation can be run on the same inputs. */
import type { Result } from "../api/types";
import { useResults } from "../classify/results";
import type { Inputs } from "./recipe";
import { useSources } from "./sources";

export function lastStep(result: Result | undefined) {
  return result?.recipe.steps.find(({ id }) => id === result.step);
}

/** The server names an earlier result's step after its key. */
function namesStepOf(name: string, { key }: Result): boolean {
  return name.endsWith(`-${key.slice(0, 12)}`);
}

export function madeFrom({ recipe }: Result, earlier: Result): boolean {
  return recipe.steps.some(({ id }) => namesStepOf(id, earlier));
}

/** The sources of the last step's inputs. One that is no longer in the project is left out. */
export function useInputsOf(result: Result | undefined): Inputs {
  const [sources, results] = [useSources(), useResults()];
  function find(name: string) {
    const earlier = results.find((each) => namesStepOf(name, each));
    return sources.filter(({ id, binding }) =>
      earlier ? binding.result_id === earlier.id : id === name,
    );
  }
  const links = Object.entries(lastStep(result)?.inputs ?? {});
  return Object.fromEntries(links.map(([port, names]) => [port, [names].flat().flatMap(find)]));
}
