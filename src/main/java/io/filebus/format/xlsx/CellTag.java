package io.filebus.format.xlsx;

import javax.xml.stream.XMLStreamException;
import org.codehaus.stax2.XMLStreamReader2;
import org.codehaus.stax2.typed.TypedValueDecoder;

/** The attributes of a cell's tag, taken from the parser's own buffer, as a sheet has millions. */
final class CellTag extends TypedValueDecoder {
    /** How a cell's value is stored. */
    enum Stored {
        NUMBER,
        SHARED,
        BOOLEAN,
        ERROR,
        DATE,
        TEXT
    }

    private static final int MOST_LETTERS = 5;

    /** From 0. */
    int column;

    Stored stored = Stored.NUMBER;
    int style;
    private char attribute;

    /** A tag that does not say where its cell is follows the last. */
    void read(XMLStreamReader2 tag) {
        column++;
        stored = Stored.NUMBER;
        style = 0;
        for (int i = tag.getAttributeCount() - 1; i >= 0; i--) {
            String name = tag.getAttributeLocalName(i);
            if (name.length() == 1) {
                attribute = name.charAt(0);
                try {
                    tag.getAttributeAs(i, this);
                } catch (XMLStreamException e) {
                    throw new IllegalStateException("This decoder takes any text", e);
                }
            }
        }
    }

    @Override
    public void decode(char[] text, int start, int end) {
        switch (attribute) {
            case 'r' -> place(text, start, end);
            case 's' -> style = StoredNumbers.whole(text, start, end);
            case 't' -> stored = end - start > 1 ? Stored.TEXT : stored(text[start]);
            default -> {}
        }
    }

    @Override
    public void decode(String text) {
        decode(text.toCharArray(), 0, text.length());
    }

    @Override
    public void handleEmptyValue() {}

    private static Stored stored(char letter) {
        return switch (letter) {
            case 'n' -> Stored.NUMBER;
            case 's' -> Stored.SHARED;
            case 'b' -> Stored.BOOLEAN;
            case 'e' -> Stored.ERROR;
            case 'd' -> Stored.DATE;
            default -> Stored.TEXT;
        };
    }

    private void place(char[] reference, int start, int end) {
        int number = 0;
        for (int at = start; at < Math.min(end, start + MOST_LETTERS) && reference[at] >= 'A'; at++) {
            number = number * 26 + (reference[at] & 0x1F);
        }
        column = number == 0 ? column : number - 1;
    }
}
