package io.filebus.cli;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;

/** Standard output and error in UTF-8, whatever the locale is. */
final class Console {
    static final int REFUSED = 1;
    static final int WRONG_USAGE = 2;
    static final int REJECTS = 3;

    private Console() {}

    /** Standard output has been closed, as by {@code head}, or its disk is full. */
    static final class Unwritable extends IOException {
        private static final long serialVersionUID = 1;
    }

    /** A stream that reports a failure to write, and leaves standard output open. */
    static OutputStream out() {
        PrintStream out = System.out;
        return new OutputStream() {
            @Override
            public void write(int b) throws IOException {
                write(new byte[] {(byte) b}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                out.write(bytes, offset, length);
                if (out.checkError()) {
                    throw new Unwritable();
                }
            }
        };
    }

    /** Writes a line to standard output. */
    static void say(String line) {
        System.out.writeBytes((line + "\n").getBytes(StandardCharsets.UTF_8));
        System.out.flush();
    }

    /** Writes a line to standard error. Control characters from a file do not reach the terminal. */
    static void tell(String line) {
        var shown = new StringBuilder(line).append('\n');
        for (int i = 0; i < line.length(); i++) {
            if (Character.isISOControl(line.charAt(i))) {
                shown.setCharAt(i, '\uFFFD');
            }
        }
        System.err.writeBytes(shown.toString().getBytes(StandardCharsets.UTF_8));
    }

    static String reason(IOException e) {
        return switch (e) {
            case NoSuchFileException missing -> "There is no such file.";
            case AccessDeniedException denied -> "There is no permission to read it.";
            case Unwritable closed -> "Standard output takes no more.";
            default -> "It cannot be read: " + e.getMessage();
        };
    }
}
