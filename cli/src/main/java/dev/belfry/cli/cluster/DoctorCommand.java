package dev.belfry.cli.cluster;

import dev.belfry.cli.common.Format;
import dev.belfry.cli.common.Settings;
import dev.belfry.cli.common.Subcommand;
import dev.belfry.cli.common.Terminal;
import dev.belfry.cli.common.ZoneData;
import dev.belfry.client.Cluster;
import dev.belfry.client.TopicPlans;
import dev.belfry.schemas.AvroJson;
import dev.belfry.schemas.BelfryException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.errors.AuthorizationException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@CommandLine.Command(
    name = "doctor",
    description =
        "Check that a Kafka cluster and a registry suit Belfry, and say how to fix what does not.")
public final class DoctorCommand implements Subcommand {
  @Option(
      names = "--role",
      paramLabel = "ROLE",
      description =
          "Check that these credentials have that role's ACLs. By default any one role will do.")
  @Nullable String role;

  @Mixin Format format = new Format();

  @Override
  public boolean run(Terminal terminal, Settings settings) {
    var cluster =
        new Cluster(
            settings
                .cluster()
                .config()
                .with(
                    Map.of(
                        "admin.default.api.timeout.ms",
                        "8000",
                        "admin.request.timeout.ms",
                        "4000",
                        "max.retries",
                        "0")));
    Map<String, List<Permission>> roles =
        role == null ? Permission.byRole(cluster) : Map.of(role, Permission.of(cluster, role));
    var plans = new TopicPlans(cluster.config(), settings.topics());
    List<Finding> findings = new ArrayList<>();
    BiConsumer<String, Supplier<Finding>> check =
        (name, work) -> {
          findings.add(outcomeOf(work));
          print(name, findings.get(findings.size() - 1), terminal);
        };
    try (Admin admin = cluster.admin()) {
      var brokers = new BrokerChecks(cluster, admin);
      var installation = new InstallationChecks(cluster, admin);
      check.accept("connection", brokers::connection);
      if (findings.get(0).grade() == Finding.Grade.OK) {
        check.accept("version", brokers::version);
        check.accept("broker settings", brokers::settings);
        check.accept("failover", brokers::failover);
        check.accept(
            "topics",
            () ->
                new TopicChecks(cluster, admin, plans).topics("scheduler".equalsIgnoreCase(role)));
        check.accept("ACLs", () -> installation.access(roles));
        check.accept("scheduler", installation::scheduler);
      }
      check.accept(
          "registry", () -> installation.registry(findings.get(0).grade() == Finding.Grade.OK));
      check.accept("time zones", () -> Finding.ok("the rules are those of " + ZoneData.version()));
    }
    return findings.stream().noneMatch(finding -> finding.grade() == Finding.Grade.FAILED);
  }

  private static Finding outcomeOf(Supplier<Finding> work) {
    try {
      return work.get();
    } catch (BelfryException e) {
      return e.getCause() instanceof AuthorizationException
          ? Finding.unchecked("these credentials may not see that")
          : Finding.failed(
              BelfryException.describe(e), "look at the brokers' logs, and run this again");
    }
  }

  private void print(String check, Finding finding, Terminal terminal) {
    if (format.json) {
      Map<String, @Nullable Object> json =
          new TreeMap<>(
              Map.of(
                  "check",
                  check,
                  "grade",
                  AvroJson.word(finding.grade()),
                  "found",
                  finding.found()));
      json.put("fix", finding.fix());
      terminal.json(json);
    } else {
      terminal.line(
          "%-10s %-16s %s"
                  .formatted(
                      finding.grade() == Finding.Grade.FAILED
                          ? "FAILED"
                          : AvroJson.word(finding.grade()),
                      check,
                      finding.found())
              + (finding.fix() == null
                  ? ""
                  : "\n" + " ".repeat(28) + "To fix it: " + finding.fix()));
    }
    terminal.flush();
  }
}
