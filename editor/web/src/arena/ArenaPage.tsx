import { Route, Switch } from "wouter";
import "./arena.css";
import { MatchList } from "./MatchList";
import { MatchPage } from "./MatchPage";

export default function ArenaPage() {
  return (
    <Switch>
      <Route path="/match/:id">{({ id }) => <MatchPage id={id} />}</Route>
      <Route component={MatchList} />
    </Switch>
  );
}
