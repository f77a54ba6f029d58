# Usage: scripted.sh ANSWERS LOG. Logs each line that it reads, and answers with the next of ANSWERS.
while IFS= read -r line; do
  printf '%s\n' "$line" >>"$2"
  case $line in
    *percept* | *hot_spot* | *result*) IFS= read -r answer <&3 && printf '%s\n' "$answer" || exit ;;
  esac
done 3<"$1"
