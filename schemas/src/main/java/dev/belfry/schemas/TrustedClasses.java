package dev.belfry.schemas;

import java.util.Set;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.util.ClassSecurityValidator;

/**
 * Tells Avro to trust Belfry's generated classes, which it otherwise refuses to load.
 *
 * <p>Another library's deserializer looks a class up before any code of Belfry has run. But Avro
 * creates every {@link LogicalTypes.LogicalTypeFactory} on the class path when it first parses a
 * schema, so this class is listed as one. No schema uses its type.
 */
public final class TrustedClasses implements LogicalTypes.LogicalTypeFactory {
  private static final Set<String> GENERATED_PACKAGES =
      Set.of("dev.belfry.events", "dev.belfry.commands", "dev.belfry.protocol", "dev.belfry.state");

  public TrustedClasses() {
    install();
  }

  static synchronized void install() {
    ClassSecurityValidator.setGlobal(
        ClassSecurityValidator.composite(
            ClassSecurityValidator.getGlobal(),
            type -> GENERATED_PACKAGES.contains(type.getPackageName())));
  }

  @Override
  public String getTypeName() {
    return "dev.belfry.unused";
  }

  @Override
  public LogicalType fromSchema(Schema schema) {
    return new LogicalType(getTypeName());
  }
}
