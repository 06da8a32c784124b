/** How an exported session starts. The line end shows a transfer that treated the file as text. */
export const SESSION_FILE_MAGIC = 'SpirScope session\r\n\0';
export const SESSION_FILE_EXTENSION = 'spirscope';
