package dev.belfry.console.api;

import dev.belfry.commands.Command;
import dev.belfry.commands.CommandResult;
import java.util.List;

/** Takes commands to the scheduler, and returns its answers in the same order. */
public interface Sender {
  List<CommandResult> send(List<Command> commands);
}
