package dev.belfry.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.console.api.Guard;
import dev.belfry.templates.web.Escapes;
import java.util.Optional;
import java.util.stream.Stream;
import org.jsoup.Connection;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SessionsTest extends SimulatedSite {
  @BeforeEach
  void run() throws Exception {
    start("2026-03-02T12:00:00Z", "dags: [{dag_id: d, tasks: {a: {~T}}}]");
  }

  @Test
  void anOlderTabStillWorksAfterTheLinkIsOpenedAgain() throws Exception {
    Document tab = open("/dags");
    open("/login?token=" + Escapes.url(TOKEN));
    assertThat(text(press(tab, "Pause"), "#notice")).contains("paused d");
    assertThat(text(press(tab, "Sign out"), "[role=alert]")).contains("needs a token");
  }

  @Test
  void aCopyOfTheCookieEndsWithItsSessionAlsoAfterARestart() throws Exception {
    Connection other = signIn();
    Connection copy =
        stranger()
            .header(
                "Cookie",
                person
                    .cookieStore()
                    .getCookies()
                    .get(0)
                    .toString()
                    .replace("\"", "")
                    .replaceFirst(";.*", ""));
    assertThat(copy.newRequest(url("/")).execute().statusCode()).isEqualTo(200);
    press(open("/"), "Sign out");
    assertThat(copy.newRequest(url("/")).execute().statusCode()).isEqualTo(401);
    serve();
    assertThat(copy.newRequest(url("/")).execute().statusCode()).isEqualTo(401);
    assertThat(other.newRequest(url("/")).execute().statusCode()).isEqualTo(200);
  }

  @Test
  void signingInKeepsTheAddressThroughAWrongTokenButLeadsNowhereElse() throws Exception {
    person = stranger();
    String wanted = "/runs?dag=d&state=failed&from=2026-03-02%2001:00";
    assertThat(
            press(press(open(wanted), "Sign in", "token", "wrong"), "Sign in", "token", TOKEN)
                .location())
        .isEqualTo(url(wanted));
    assertThat(
            Stream.of(
                    "//elsewhere",
                    "/\\elsewhere",
                    "/\t/elsewhere",
                    "http://elsewhere",
                    "/login?token=x")
                .map(Guard::ownAddress))
        .allMatch(Optional::isEmpty);
  }
}
