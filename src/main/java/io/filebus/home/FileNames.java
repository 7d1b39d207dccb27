package io.filebus.home;

import java.io.File;
import java.nio.file.InvalidPathException;
import java.util.Optional;

/** Java takes the charset of file names from the locale when it starts, and nothing can change it afterwards. */
public final class FileNames {
    private static final String CHARSET = System.getProperty("sun.jnu.encoding", "UTF-8");

    private FileNames() {}

    /** What is wrong with the locale and what to change, unless it is UTF-8. */
    public static Optional<String> limit() {
        return CHARSET.equals("UTF-8") || File.separatorChar != '/'
                ? Optional.empty()
                : Optional.of("file names are limited to " + CHARSET
                        + " in this locale; for others, start Filebus with LC_ALL=C.UTF-8");
    }

    public static String explain(InvalidPathException fault) {
        return "Java cannot name " + fault.getInput() + ": " + limit().orElse(fault.getReason());
    }
}
