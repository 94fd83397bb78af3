import { SignIn } from "../account/SignIn";
import { useSession } from "../account/session";
import { Tokens } from "../account/Tokens";
import { ProjectList } from "../projects/ProjectList";
import { Pending } from "../ui/Pending";
import { Workspace } from "../workspace/Workspace";
import { useAddress } from "./address";

export function App() {
  const [, screen, argument] = useAddress((address) => address.path).split("/");
  const session = useSession();

  if (screen === "setup") return <SignIn setupToken={argument} />;
  if (session.data === undefined) return <Pending query={session} />;
  if (session.data === null) return <SignIn />;
  if (screen === "tokens") return <Tokens />;
  if (screen === "projects" && argument) return <Workspace key={argument} id={Number(argument)} />;
  return <ProjectList />;
}
