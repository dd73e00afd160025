package dev.belfry.cli.common;

import static java.util.Objects.requireNonNull;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.zone.ZoneRulesProvider;

/** Chooses between the JDK's time zone rules and those that Belfry ships. */
public final class ZoneData {
  private ZoneData() {}

  /** It must come before any use of a time zone. */
  public static void useNewest() {
    try (InputStream shipped = ZoneData.class.getResourceAsStream("/org/threeten/bp/TZDB.dat");
        InputStream own =
            Files.newInputStream(Path.of(System.getProperty("java.home"), "lib", "tzdb.dat"))) {
      if (versionIn(requireNonNull(shipped)).compareTo(versionIn(own)) > 0) {
        System.setProperty(
            "java.time.zone.DefaultZoneRulesProvider", ShippedZoneRules.class.getName());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** That of the rules in use, such as 2026e. */
  public static String version() {
    return ZoneRulesProvider.getVersions("UTC").lastKey().substring(0, "2026e".length());
  }

  /** Both files begin with a format, a name, a count and the version. */
  private static String versionIn(InputStream file) throws IOException {
    var header = new DataInputStream(file);
    header.readByte();
    header.readUTF();
    header.readShort();
    return header.readUTF().substring(0, "2026e".length());
  }
}
