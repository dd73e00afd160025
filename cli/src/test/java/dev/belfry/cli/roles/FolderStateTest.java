package dev.belfry.cli.roles;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderStateTest {
  @TempDir Path folder;

  private FolderState settled(Path path) {
    return FolderState.of(path, Instant.MAX);
  }

  /** With the one modification time that Nix gives to every file. */
  private Path write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.setLastModifiedTime(
        Files.writeString(folder.resolve(name), text), FileTime.fromMillis(1000));
  }

  @Test
  void readingAFileOrWritingOneOfAnotherKindIsNoChange() throws IOException {
    Path file = write("d.yaml", "sla: 1h");
    FolderState before = settled(folder);
    assertThat(Files.readString(file)).isEqualTo("sla: 1h");
    write("task.log", "done");
    assertThat(settled(folder)).isEqualTo(before);
  }

  @Test
  void anEditThatKeepsTheSizeAndTheTimeIsAChange() throws IOException, InterruptedException {
    write("d.yaml", "sla: 1h");
    FolderState before = settled(folder);
    Thread.sleep(50);
    write("d.yaml", "sla: 2h");
    assertThat(settled(folder)).isNotEqualTo(before);
  }

  @Test
  void aLinkThatIsTurnedToSuchAFileIsAChange() throws IOException {
    Path first = write("first/d.yaml", "sla: 1h").getParent();
    Path second = write("second/d.yaml", "sla: 2h").getParent();
    Path current = Files.createSymbolicLink(folder.resolve("current"), first);
    FolderState before = settled(current);
    Files.delete(current);
    Files.createSymbolicLink(current, second);
    assertThat(settled(current)).isNotEqualTo(before);
  }

  @Test
  void aFileThatWasJustWrittenIsReadOnceMore() throws IOException {
    Instant written =
        ((FileTime) Files.getAttribute(write("d.yaml", "sla: 1h"), "unix:ctime")).toInstant();
    assertThat(FolderState.of(folder, written.plusSeconds(3)))
        .isNotEqualTo(FolderState.of(folder, written))
        .isEqualTo(settled(folder));
  }
}
