package dev.belfry.cli.cluster;

import dev.belfry.cli.common.Format;
import dev.belfry.cli.common.Settings;
import dev.belfry.cli.common.Subcommand;
import dev.belfry.cli.common.Terminal;
import dev.belfry.client.Cluster;
import dev.belfry.scheduler.streams.RowTypes;
import dev.belfry.schemas.AvroBinary;
import dev.belfry.schemas.registry.RegistryClient;
import java.util.List;
import java.util.Map;
import org.apache.avro.specific.SpecificRecord;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@CommandLine.Command(
    name = "schemas",
    description = "List the Avro schemas by subject, or register them ahead of time.")
public final class SchemasCommand implements Subcommand {
  @Option(
      names = "--register",
      description = "Register those that are missing, whatever auto.register.schemas says.")
  boolean register;

  @Mixin Format format = new Format();

  @Override
  public boolean run(Terminal terminal, Settings settings) {
    var cluster =
        new Cluster(
            settings.runningCluster().config().with(Map.of("auto.register.schemas", "true")));
    Map<String, Class<? extends SpecificRecord>> subjects = cluster.subjects(RowTypes.TYPES);
    if (register) {
      subjects.forEach(cluster.wire()::idOf);
    }
    format.print(
        terminal,
        List.copyOf(subjects.entrySet()),
        subject ->
            Map.of(
                "subject",
                subject.getKey(),
                "schema",
                RegistryClient.textOf(AvroBinary.schemaOf(subject.getValue()))),
        List.of("SUBJECT", "RECORD"),
        subject -> List.of(subject.getKey(), subject.getValue().getName()),
        "");
    return true;
  }
}
