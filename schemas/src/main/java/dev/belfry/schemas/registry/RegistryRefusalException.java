package dev.belfry.schemas.registry;

/** The registry is up, but these credentials may not do what was asked until someone allows it. */
public final class RegistryRefusalException extends RegistryUnavailableException {
  private static final long serialVersionUID = 1L;

  RegistryRefusalException(String message) {
    super(message);
  }
}
