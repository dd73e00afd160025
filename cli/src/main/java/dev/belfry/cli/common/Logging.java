package dev.belfry.cli.common;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.PatternLayout;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.rolling.FixedWindowRollingPolicy;
import ch.qos.logback.core.rolling.RollingFileAppender;
import ch.qos.logback.core.rolling.SizeBasedTriggeringPolicy;
import ch.qos.logback.core.spi.ContextAwareBase;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Json;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Belfry's own warnings go to standard error. Its libraries are silent unless a command says where
 * they may speak.
 */
public final class Logging extends ContextAwareBase implements Configurator {
  private static final List<String> LIBRARIES =
      List.of(
          "org.apache",
          "kafka",
          "state.change",
          "de.focus_shift",
          "org.eclipse",
          "io.javalin",
          "org.rocksdb",
          "io.micrometer");
  private static final List<String> KAFKA = List.of("org.apache.kafka", "kafka");

  private static volatile @Nullable Level chosen;
  private static volatile boolean json;

  /** Lines by a pattern, or as JSON once the settings ask for that. */
  private static final class Lines extends PatternLayout {
    @Override
    public String doLayout(ILoggingEvent event) {
      if (!json) {
        return super.doLayout(event);
      }
      Map<String, Object> fields =
          fieldsOf(event.getInstant(), event.getLevel(), event.getFormattedMessage());
      fields.putAll(Map.of("logger", event.getLoggerName(), "thread", event.getThreadName()));
      Optional.ofNullable(event.getThrowableProxy())
          .ifPresent(failure -> fields.put("exception", ThrowableProxyUtil.asString(failure)));
      return Json.write(fields) + "\n";
    }
  }

  @Override
  public ExecutionStatus configure(LoggerContext context) {
    var console = new ConsoleAppender<ILoggingEvent>();
    console.setTarget("System.err");
    Logger root = context.getLogger(org.slf4j.Logger.ROOT_LOGGER_NAME);
    root.setLevel(Level.INFO);
    root.addAppender(started(console, context, "%d{HH:mm:ss} %level %msg%n"));
    LIBRARIES.forEach(name -> context.getLogger(name).setLevel(Level.OFF));
    return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
  }

  public static void setFormat(String name) {
    if (!name.matches("(?i)text|json")) {
      throw new BelfryException("log.format must be text or json, but is '" + name + "'");
    }
    json = name.equalsIgnoreCase("json");
  }

  /**
   * What a process says besides its log takes the log's format, so that a collector gets only one.
   */
  public static String asLogLine(String text) {
    return json ? Json.write(fieldsOf(Instant.now(), Level.INFO, text.strip())) : text;
  }

  private static Map<String, Object> fieldsOf(Instant time, Level level, String message) {
    return new TreeMap<>(
        Map.of("time", time.toString(), "level", level.toString(), "message", message));
  }

  public static void setLevel(String name) {
    Level level = Level.toLevel(name, null);
    if (level == null) {
      throw new BelfryException(
          "log.level must be error, warn, info or debug, but is '" + name + "'");
    }
    chosen = level;
    context().getLogger(org.slf4j.Logger.ROOT_LOGGER_NAME).setLevel(level);
    KAFKA.forEach(
        logger ->
            context()
                .getLogger(logger)
                .setLevel(level.isGreaterOrEqual(Level.INFO) ? Level.ERROR : Level.INFO));
  }

  /** For a role that runs alone, whose operator needs to know when Kafka refuses it. */
  public static void showKafkaErrors() {
    if (chosen == null) {
      KAFKA.forEach(logger -> context().getLogger(logger).setLevel(Level.ERROR));
    }
  }

  public static void sendKafkaTo(Path file) {
    var appender = new RollingFileAppender<ILoggingEvent>();
    appender.setContext(context());
    appender.setFile(file.toString());
    var older = new FixedWindowRollingPolicy();
    older.setContext(context());
    older.setParent(appender);
    older.setFileNamePattern(file.toString().replaceAll("[%()]", "\\\\$0") + ".%i");
    older.setMaxIndex(1);
    older.start();
    var whenLarge = new SizeBasedTriggeringPolicy<ILoggingEvent>();
    whenLarge.setContext(context());
    whenLarge.start();
    appender.setRollingPolicy(older);
    appender.setTriggeringPolicy(whenLarge);
    started(appender, context(), "%d %level [%thread] %logger{0}: %msg%n");
    for (String name : KAFKA) {
      Logger logger = context().getLogger(name);
      logger.setLevel(
          chosen == null || chosen.isGreaterOrEqual(Level.INFO) ? Level.WARN : Level.INFO);
      logger.setAdditive(false);
      logger.addAppender(appender);
    }
    // It warns of every retry, and a retry begins most transactions.
    context().getLogger("org.apache.kafka.clients.producer.internals.Sender").setLevel(Level.ERROR);
  }

  private static <T extends OutputStreamAppender<ILoggingEvent>> T started(
      T appender, LoggerContext context, String pattern) {
    var lines = new Lines();
    lines.setContext(context);
    lines.setPattern(pattern);
    lines.start();
    var encoder = new LayoutWrappingEncoder<ILoggingEvent>();
    encoder.setContext(context);
    encoder.setLayout(lines);
    encoder.start();
    appender.setContext(context);
    appender.setEncoder(encoder);
    appender.start();
    return appender;
  }

  private static LoggerContext context() {
    return (LoggerContext) LoggerFactory.getILoggerFactory();
  }
}
