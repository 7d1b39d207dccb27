package io.filebus.service;

import io.filebus.project.InvalidException;
import java.util.regex.Pattern;

/** The names of projects and connections, which appear in URLs, logs and file names. */
public final class Names {
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_.-]{0,99}");

    private Names() {}

    public static void check(String name) {
        if (!NAME.matcher(name).matches()) {
            throw new InvalidException(
                    "name",
                    "expected up to 100 letters, digits, dots, dashes and underscores, starting with a letter or digit");
        }
    }
}
