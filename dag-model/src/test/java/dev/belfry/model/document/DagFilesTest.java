package dev.belfry.model.document;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.belfry.model.Documents;
import dev.belfry.model.text.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class DagFilesTest {
  @TempDir Path outside;
  private Path folder;

  @BeforeEach
  void writeOneDag() throws IOException {
    folder = outside.resolve("dags");
    write("a/one.yaml", "one");
  }

  private void write(String name, String dagId) throws IOException {
    Files.createDirectories(folder.resolve(name).normalize().getParent());
    Files.writeString(folder.resolve(name), "{dag_id: " + dagId + ", tasks: {t: {noop: true}}}");
  }

  private void link(String name, String target) throws IOException {
    Files.createSymbolicLink(folder.resolve(name), Path.of(target));
  }

  private DagFiles.Scan scan() {
    return DagFiles.scan(List.of(folder), Documents.HERE);
  }

  /** Each entry's file, with its first problem or else its DAG. */
  private List<String> found() {
    return scan().entries().stream()
        .map(
            entry ->
                folder.relativize(entry.file())
                    + ": "
                    + entry.document().problems().stream()
                        .map(Problem::message)
                        .findFirst()
                        .orElse(entry.document().dagId()))
        .toList();
  }

  @Test
  void loopsOfLinksGiveEachDagOnceAndNothingFromOutside() throws IOException {
    write("b/two.yaml", "two");
    write("../beside/other.yaml", "other");
    link("self", ".");
    link("a/up", "../..");
    link("a/to_b", "../b");
    link("b/to_a", "../a");
    assertThat(found()).containsExactly("a/one.yaml: one", "b/two.yaml: two");
    assertThat(scan().deadLinks()).isEmpty();
  }

  @Test
  void aLinkToAnotherFolderIsFollowed() throws IOException {
    write("../team/two.yaml", "two");
    link("team", "../team");
    assertThat(found()).containsExactly("a/one.yaml: one", "team/two.yaml: two");
  }

  @Test
  void aLinkThatLeadsNowhereIsReportedUnlessItIsHidden() throws IOException {
    link("gone.yaml", "absent.yaml");
    link("unmounted", "absent");
    link("knot", "knot");
    link(".#one.yaml", "an-editor's-lock");
    assertThat(found()).containsExactly("a/one.yaml: one", "gone.yaml: this link leads nowhere");
    assertThat(scan().deadLinks())
        .containsExactly(folder.resolve("knot"), folder.resolve("unmounted"));
  }

  @Test
  void anUnreadableFolderIsAnInvalidEntryUnlessItIsHidden() throws IOException {
    List<Path> locked = List.of(folder.resolve("locked"), folder.resolve(".cache"));
    for (Path path : locked) {
      Files.createDirectory(path, PosixFilePermissions.asFileAttribute(Set.of()));
    }
    assumeFalse(Files.isReadable(locked.get(0)), "root can read every folder");
    assertThat(found())
        .containsExactly("a/one.yaml: one", "locked: cannot read it: permission denied");
  }

  @Test
  @Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aNamedPipeIsNotRead() throws IOException, InterruptedException {
    assertThat(new ProcessBuilder("mkfifo", folder + "/pipe.json").start().waitFor()).isZero();
    assertThat(found()).containsExactly("a/one.yaml: one");
  }

  @Test
  void aCalendarThatMarksMostOfAYearIsPointedOut() throws IOException {
    Files.writeString(
        folder.resolve("a/one.yaml"),
        Documents.with("schedule: {cron: '@daily', holidays: {file: days.csv}}"));

    writeDays(182);
    assertThat(found()).containsExactly("a/one.yaml: d");

    writeDays(300);
    assertThat(found())
        .containsExactly("a/one.yaml: file: it marks 300 days off in the year from 2026-08-01");
    assertThat(scan().entries().get(0).document().errors()).isEmpty();
  }

  private void writeDays(int count) throws IOException {
    LocalDate first = LocalDate.of(2026, 8, 1);
    Files.writeString(
        folder.resolve("a/days.csv"),
        first.datesUntil(first.plusDays(count)).map(LocalDate::toString).collect(joining("\n")));
  }
}
