package dev.belfry.embedded;

/** An error of the registry's API. The first three digits of its code are the HTTP status. */
final class RegistryError extends RuntimeException {
  private static final long serialVersionUID = 1L;

  final int code;

  RegistryError(int code, String message) {
    super(message);
    this.code = code;
  }

  int status() {
    return Integer.parseInt(Integer.toString(code).substring(0, 3));
  }
}
