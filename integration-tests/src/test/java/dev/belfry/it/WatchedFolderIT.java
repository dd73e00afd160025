package dev.belfry.it;

import static dev.belfry.harness.Program.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.events.DagChanged;
import dev.belfry.harness.Http;
import dev.belfry.harness.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WatchedFolderIT {
  @TempDir Path folder;

  @Test
  void homeListsEveryBrokenFileWithItsOwnReasonUntilItIsMended() throws IOException {
    String days =
        "dag_id: days\nschedule: {cron: '0 1 * * *', holidays: {file: days.csv}}\ntasks: {a: {noop: true}}";
    try (var belfry = new Installation(folder)) {
      belfry.write("dags/days.yaml", days);
      belfry.write("dags/garbage.yaml", "tasks: [");
      belfry.write("dags/emptied.yaml", "dag_id: emptied\ntasks: {a: {noop: true}}");
      belfry.useDefaults();
      belfry.up("--dags", "dags");
      Http console = Http.console(belfry, "console.token");
      belfry.write("dags/emptied.yaml", "");
      eventually(
          () ->
              assertThat(console.get("/api/v1/attention/rejected").body())
                  .contains("\"total\":3", "days.csv", "garbage.yaml", "emptied.yaml"));
      assertThat(belfry.events("days", DagChanged.class))
          .singleElement()
          .satisfies(
              event ->
                  assertThat(event.getErrors()).singleElement().asString().contains("days.csv"));
      belfry.write("dags/days.csv", "2099-12-25\n");
      belfry.write("dags/emptied.yaml", "dag_id: emptied\ntasks: {a: {noop: true}}");
      Files.delete(folder.resolve("dags/garbage.yaml"));
      eventually(() -> assertThat(console.get("/").body()).contains("Nothing needs attention"));
    }
  }
}
