package dev.belfry.schemas.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProxiesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          https://api.example.com     | other.test                | true
          https://api.example.com     | x.test, example.com       | false
          https://api.example.com     | .EXAMPLE.com              | false
          https://example.com         | *.example.com             | false
          https://badexample.com      | example.com               | true
          https://example.com         | example.com:443           | false
          https://example.com:8443    | example.com:443           | true
          https://my_service          | *                         | false
          https://10.1.2.3            | 10.0.0.0/8                | false
          https://11.1.2.3            | 10.0.0.0/8                | true
          https://[fd00::5]           | fd00::/8                  | false
          https://[fd00::5]           | fd00::5                   | false
          https://127.0.0.1           | other.test                | false
          http://example.com          | other.test                | false
          """)
  void theEnvironmentDecides(URI target, String exceptions, boolean isProxied) {
    var proxies =
        new Proxies(
            Map.of(
                "https_proxy",
                "proxy.test:3128",
                "HTTPS_PROXY",
                "other.test",
                "NO_PROXY",
                exceptions));

    assertThat(proxies.of(target))
        .isEqualTo(Optional.of(URI.create("http://proxy.test:3128")).filter(any -> isProxied));
  }
}
