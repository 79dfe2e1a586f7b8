. ./record.sh
end_opening
