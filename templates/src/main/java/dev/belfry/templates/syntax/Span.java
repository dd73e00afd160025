package dev.belfry.templates.syntax;

import org.apache.commons.lang3.StringUtils;

/** A stretch of a template, kept for errors to quote. */
public record Span(String template, int start, int end) {
  private static final int MAX_QUOTED = 100;

  @Override
  public String toString() {
    return StringUtils.abbreviateMiddle(
        StringUtils.normalizeSpace(template.substring(start, end)), " … ", MAX_QUOTED);
  }
}
