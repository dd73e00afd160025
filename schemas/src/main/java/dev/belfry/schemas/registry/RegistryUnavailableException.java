package dev.belfry.schemas.registry;

import dev.belfry.schemas.BelfryException;

/**
 * The registry cannot be used just now. This says nothing about the record in hand, so try it
 * again.
 */
public sealed class RegistryUnavailableException extends BelfryException
    permits RegistryRefusalException {
  private static final long serialVersionUID = 1L;

  public RegistryUnavailableException(String message) {
    super(message);
  }
}
