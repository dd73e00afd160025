package dev.belfry.console.api;

import dev.belfry.console.query.Page;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * One operation of the API. The routes and the OpenAPI document are both made from these.
 *
 * @param query the names of its query parameters
 * @param body the fields of a command that its JSON body may set
 * @param result the type of its answer, or of each item if it is paged
 */
record Endpoint(
    String method,
    String path,
    String summary,
    List<String> query,
    List<String> body,
    Class<?> result,
    boolean paged,
    Function<Parameters, Object> handler) {
  static <T> Endpoint one(
      String path, String summary, String query, Class<T> type, Function<Parameters, T> handler) {
    return new Endpoint("GET", path, summary, words(query), List.of(), type, false, handler::apply);
  }

  static <T> Endpoint paged(
      String path,
      String summary,
      String query,
      Class<T> type,
      BiFunction<Parameters, Page.Request, Page<? extends T>> handler) {
    return new Endpoint(
        "GET",
        path,
        summary,
        words(query + " cursor offset limit"),
        List.of(),
        type,
        true,
        given -> handler.apply(given, given.page(100)));
  }

  static List<String> words(String list) {
    return Arrays.stream(list.split(" ")).filter(word -> !word.isEmpty()).toList();
  }
}
